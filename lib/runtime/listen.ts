import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

const SHUTDOWN_GRACE_MS = 2000;

/**
 * Listens on both 127.0.0.1 and ::1. `localhost` can resolve to either, so no other program may hold the port on one
 * of them.
 */
export async function listenOnLoopback(
  wanted: number,
  listener: RequestListener,
): Promise<{ port: number; close: () => Promise<void> }> {
  const servers: Server[] = [];
  let closing = false;
  const close = async () => {
    closing = true;
    await Promise.all(servers.map(closeServerGracefully));
  };
  let port = wanted;
  for (const address of ["127.0.0.1", "::1"]) {
    // Keep connections open longer than clients do, so that a client never writes to a connection that has just been
    // closed.
    const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
      // During shutdown, ask clients to disconnect. A busy connection is never idle, and would be cut off in
      // mid-request.
      if (closing) response.setHeader("connection", "close");
      listener(request, response);
    });
    try {
      await once(server.listen(port, address), "listening");
      servers.push(server);
      port = (server.address() as AddressInfo).port;
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      if (address === "::1" && (code === "EADDRNOTAVAIL" || code === "EAFNOSUPPORT")) continue;
      await close();
      if (code === "EADDRINUSE" && wanted === 0) return listenOnLoopback(0, listener);
      const why =
        code === "EADDRINUSE"
          ? "is in use by another program"
          : `cannot be used (${code ?? "unknown cause"})`;
      throw new Error(`Port ${port} ${why}. Choose another with --port.`, { cause });
    }
  }
  return { port, close };
}

export async function isPortFree(port: number): Promise<boolean> {
  const listening = await listenOnLoopback(port, (_, response) => response.destroy()).catch(() => undefined);
  await listening?.close();
  return listening !== undefined;
}

async function closeServerGracefully(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const closeIdle = setInterval(() => server.closeIdleConnections(), 25);
  const deadline = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await closed;
  clearInterval(closeIdle);
  clearTimeout(deadline);
}
