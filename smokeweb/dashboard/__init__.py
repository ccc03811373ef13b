"""The pages, media and websockets that span the other apps."""
