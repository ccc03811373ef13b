def call(client, method, path, **body):
    return getattr(client, method)(f"/api/v1{path}", body, "application/json")
