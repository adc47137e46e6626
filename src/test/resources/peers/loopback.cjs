// Makes every TCP server in this process listen on 127.0.0.1, and says on which port.
// Giving listen() a host would make it asynchronous, and some peers ask for the port at once.
const { Server } = require("node:net");
const bind = Server.prototype._listen2;
Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  bind.call(this, "127.0.0.1", port, 4, ...rest);
  console.error(`loopback port ${this.address().port}`);
};
