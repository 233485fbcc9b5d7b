"""The constraints of `where=`."""
