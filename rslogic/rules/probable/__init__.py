"""Every minimal rule with exceptions: the method "probable"."""
