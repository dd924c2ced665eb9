from handforhand.cli.main import main

main()
