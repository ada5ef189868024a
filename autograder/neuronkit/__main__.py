from neuronkit.cli import main

main()
