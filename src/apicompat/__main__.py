from apicompat.cli import main

main()
