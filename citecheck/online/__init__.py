"""The only code that uses the network. Importing a module here opens nothing; `client` and its users load httpx."""
