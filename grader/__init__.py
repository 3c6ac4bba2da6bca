"""An autograder for interactive console programs."""
