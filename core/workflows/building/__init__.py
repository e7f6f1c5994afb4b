"""Teams that write code: from a plan or a request to a tested branch."""
