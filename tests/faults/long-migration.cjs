// Preloaded into a server. Makes it seem to ship one more migration, which changes every task and takes a while.
const fs = require("node:fs");

const NAME = "9999_long.sql";
const SQL = `
  alter table tasks add column extra text;
  update tasks set extra = title;
  create table filler (bytes blob) strict;
  with recursive n(i) as (select 1 union all select i + 1 from n where i < 100000)
  insert into filler select randomblob(1000) from n;
  drop table filler;`;

const { readdirSync, readFileSync } = fs;
fs.readdirSync = (folder, ...rest) => [
  ...readdirSync(folder, ...rest),
  ...(/db.migrations$/.test(String(folder)) ? [NAME] : []),
];
fs.readFileSync = (file, ...rest) => (String(file).endsWith(NAME) ? SQL : readFileSync(file, ...rest));
require("node:module").syncBuiltinESMExports();
