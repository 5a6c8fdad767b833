"""What `rowtell` exports. The command line, the server and the integrations all call this."""
