"""The only place where tables meet logic: each question as a positive CNF."""
