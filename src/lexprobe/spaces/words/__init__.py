"""From words to the entries of a space, and from an entry to its neighbours."""
