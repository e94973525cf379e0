"""The code that runs inside the sandbox. The rest of pyemot never imports it, and gets only plain data from it."""
