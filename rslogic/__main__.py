from rslogic.cli import main

main()
