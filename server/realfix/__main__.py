from realfix.cli.main import run

run()
