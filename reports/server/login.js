// Hands the token to the browser as Basic credentials, which it then sends to this port alone.
const address = new URL(location.href);
const request = new XMLHttpRequest(); // fetch() takes no credentials that the browser would keep.
request.open("GET", "/login", true, "corpusdb", address.searchParams.get("token"));
address.searchParams.delete("token");
request.onloadend = () => location.replace(address);
request.send();
