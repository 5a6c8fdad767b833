"""Every row model behind one door: the architectures by name, and a model as the describer of a table."""
