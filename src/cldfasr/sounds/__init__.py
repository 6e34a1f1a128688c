"""Forms as sounds: IPA and ASJP code, and lists of words over ASJP's classes."""
