"""The providers of models, behind `protocol.Model`."""
