// Loaded into code-server, which compresses all that it sends. Over loopback that only costs time, and it has no option.
const { Server } = require("node:http");

Server.prototype.emit = function (name, request, ...rest) {
  if (name === "request") delete request.headers["accept-encoding"];
  if (name === "upgrade") delete request.headers["sec-websocket-extensions"];
  return Object.getPrototypeOf(Server.prototype).emit.call(this, name, request, ...rest);
};
