from treeschool.cli import main

main()
