// Plays Hermes for hermes.ts, until its standard input ends.
const Sqlite = require("better-sqlite3");

const [file, mode] = process.argv.slice(2);
const sqlite = new Sqlite(file, { fileMustExist: true });
sqlite.pragma("synchronous = off");
sqlite.pragma("wal_autocheckpoint = 20");
if (mode === "lock") sqlite.pragma("locking_mode = exclusive");

const STEP = `
  insert into task_comments (task_id, author, body, created_at) values ('t_busy', 'worker', 'Still here', unixepoch());
  insert or replace into tasks (id, title, status, created_at)
    select 't_busy', count(*), 'todo', unixepoch() from task_comments where task_id = 't_busy';`;
const commit = () => sqlite.exec(`begin immediate; ${STEP} commit`);

commit();
if (mode === "hold") sqlite.exec(`begin immediate; ${STEP}`);
const timer = mode === "write" ? setInterval(commit, 1) : undefined;
process.stdin.resume().on("end", () => {
  clearInterval(timer);
  sqlite.close();
});
process.stdout.write("ready\n");
