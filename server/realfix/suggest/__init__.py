"""Other fixes, mutants and assertions for a method. Only `proposing` ever loads the generator."""
