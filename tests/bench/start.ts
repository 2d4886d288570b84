import { expectOk, startTestServer } from "../support/server";
import { atMost, median, type Part, printTable, send } from "./measure";

const ROUNDS = 9;

/** From starting the process until a first request has been answered. */
export const benchStart: Part = async ({ homes, startFloor }) => {
  const { home, remove } = await homes.copy("large");
  const starts = {
    async floor() {
      const floor = await startFloor();
      await send(floor.read, "GET", {});
      return floor;
    },
    async docket() {
      const server = await startTestServer(["--home", home]);
      await expectOk(server.key("GET", "/tasks?status=ready"));
      return server;
    },
  };
  const times = { floor: [] as number[], docket: [] as number[] };
  for (let round = -1; round < ROUNDS; round++) {
    for (const name of ["floor", "docket"] as const) {
      const start = performance.now();
      const server = await starts[name]();
      if (round >= 0) times[name].push(performance.now() - start);
      await server.stop();
    }
  }
  const [floor, docket] = [median(times.floor), median(times.docket)];
  printTable("Start to first answer, at the large size", [
    ["", "median ms", "x floor"],
    ["the floor", floor],
    ["Docket", docket, ...atMost(2, docket / floor)],
  ]);
  remove();
};
