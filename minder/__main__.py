from minder.cli.main import main

main()
