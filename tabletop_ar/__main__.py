from tabletop_ar.cli.main import main

main()
