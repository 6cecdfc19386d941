"""Ways to mark an answer, each shared by the methods that return that kind of answer."""
