"""The page and the HTTP API behind `rowtell serve`. docs/server.md describes both."""
