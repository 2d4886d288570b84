import type { GitCommitRef } from "@/lib/integrations/git";
import type { ReadContext } from "../context";
import { OUTSIDE_ALLOWED_FOLDERS, type EvidenceLookupResult } from "./lookup-result";

/** Where each commit was last found, because every read of a review checks its commits again. */
const repositoryByCommit = new Map<string, string>();
export const MAX_CACHED_COMMITS = 1000;

function cacheRepository(sha: string, repository: string) {
  repositoryByCommit.set(sha, repository);
  const [oldest] = repositoryByCommit.keys();
  if (oldest && repositoryByCommit.size > MAX_CACHED_COMMITS) repositoryByCommit.delete(oldest);
}

/**
 * Finds a commit given as `REPOSITORY:BRANCH@SHA`. Without an absolute repository path, it searches the allowed
 * folders.
 */
export async function locateCommitEvidence(
  ctx: ReadContext,
  location: string,
): Promise<EvidenceLookupResult> {
  const [, before = "", typedSha] = /^(.+)@([\da-f]{4,64})$/is.exec(location) ?? [];
  const [, typed = before, typedBranch] = /^(.+):([^:]+)$/s.exec(before) ?? [];
  const repository = ctx.host.fullPath(typed);
  if (repository && typedSha)
    return locateInRepository(ctx, { repository, branch: typedBranch, sha: typedSha });

  // Require at least seven digits, because a shorter hash could match another commit by chance.
  const sha = location.match(/\b[\da-f]{7,64}\b/gi)?.at(-1);
  if (!sha) return { found: "no", detail: `"${location}" has no commit hash. ${COMMIT_FORMAT_HINT}` };
  return searchRepositories(ctx, { branch: typedBranch ?? (before || undefined), sha });
}

const COMMIT_FORMAT_HINT = "Name the commit as /full/path/of/repository:BRANCH@SHA.";

async function searchRepositories(
  ctx: ReadContext,
  name: Omit<GitCommitRef, "repository">,
): Promise<EvidenceLookupResult> {
  const known = repositoryByCommit.get(name.sha);
  const again = known ? await locateInRepository(ctx, { ...name, repository: known }) : undefined;
  if (again?.found === "yes") return again;

  for await (const repository of ctx.host.repositoriesIn(ctx.settings.evidenceFolders)) {
    const seen = await locateInRepository(ctx, { ...name, repository });
    if (seen === GIT_NOT_INSTALLED) return seen;
    if (seen.found !== "yes") continue;
    cacheRepository(name.sha, repository);
    return seen;
  }
  const onBranch = name.branch ? ` on a branch "${name.branch}"` : "";
  return {
    found: "no",
    detail: `No repository that Docket may look in has a commit ${name.sha}${onBranch}. ${COMMIT_FORMAT_HINT}`,
  };
}

const GIT_NOT_INSTALLED: EvidenceLookupResult = {
  found: "unknown",
  detail: "Git is not installed where Docket runs.",
};

async function locateInRepository(
  { host, settings }: ReadContext,
  name: GitCommitRef,
): Promise<EvidenceLookupResult> {
  const { repository, branch, sha } = name;
  const allowed = (folder: string) => host.mayReadEvidencePath(settings.evidenceFolders, folder);
  const commit = allowed(repository) ? await host.findCommit(name, allowed) : "barred";
  if (commit === "no git") return GIT_NOT_INSTALLED;
  if (commit === "barred") return OUTSIDE_ALLOWED_FOLDERS;
  if (typeof commit === "object") {
    const detail = branch ? `The commit is on ${branch}.` : `The commit is in ${repository}.`;
    return { found: "yes", detail, digest: commit.sha, diff: commit.diff };
  }
  const missing = {
    repository: `"${repository}" is not a git repository.`,
    commit: `The repository has no commit ${sha}.`,
    branch: `The commit ${sha} is not on a branch "${branch ?? ""}".`,
  };
  return { found: "no", detail: missing[commit] };
}
