// The API's reference, whose calls can be tried with the page's own login.

const domNode = document.getElementById("calls");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  syntaxHighlight: false,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]").content;
    return request;
  },
});

// Swagger UI leaves its fields without names, and its long replies out of the keyboard's reach.
new MutationObserver(() => {
  for (const field of domNode.querySelectorAll("textarea")) field.ariaLabel = "Request body";
  for (const reply of domNode.querySelectorAll("pre.microlight")) reply.tabIndex = 0;
}).observe(domNode, { childList: true, subtree: true });
