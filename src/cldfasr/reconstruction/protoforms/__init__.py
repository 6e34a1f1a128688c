"""What the ancestors' words sounded like, and the sound changes that led to their reflexes."""
