from rumorwatch.cli import main

main()
