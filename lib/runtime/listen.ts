import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

const GRACE_MS = 2000;

export interface Listening {
  port: number;
  close(): Promise<void>;
}

/** `localhost` may mean either address, so both are held: nobody else may answer in Docket's name. */
export async function listenOnLoopback(wanted: number, listener: RequestListener): Promise<Listening> {
  const servers: Server[] = [];
  let closing = false;
  const close = async () => {
    closing = true;
    await Promise.all(servers.map(shut));
  };
  let port = wanted;
  for (const address of ["127.0.0.1", "::1"]) {
    // Outlasting clients' own keep-alive keeps them from writing to a connection just closed.
    const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
      // A busy client's connection is never idle, and would be cut in the middle of a later request.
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

export async function isFree(port: number): Promise<boolean> {
  const listening = await listenOnLoopback(port, (_, response) => response.destroy()).catch(() => undefined);
  await listening?.close();
  return listening !== undefined;
}

async function shut(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const tidying = setInterval(() => server.closeIdleConnections(), 25);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await closed;
  clearInterval(tidying);
  clearTimeout(deadline);
}
