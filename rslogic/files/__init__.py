"""From files to bytes and text, and back."""
