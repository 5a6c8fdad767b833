from rowtell.cli.main import main

main()
