"""A class: from the download, through the gradebook, to the grades that go back."""
