"""Turns PDF, Word, Excel, PowerPoint and saved web pages into text that says where each part came from."""
