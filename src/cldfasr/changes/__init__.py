"""What differs between two results: in their input, their trees and their ancestors' words."""
