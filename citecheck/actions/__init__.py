"""What people do about findings: fix, accept and dismiss. The only code that edits documents and pins."""
