from goldsmith.cli import main

main()
