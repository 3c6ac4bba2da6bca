"""The models that say what is due: a spec's dialogue, or its recorded examples."""
