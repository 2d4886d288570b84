import { expect, test } from "vitest";
import { checkNoSecret, maskSecrets, detectSecretKind } from "@/lib/domain/secrets";

// Put together here, so that no scanner takes this file for a leak.
const body = (length: number) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(4).slice(0, length);
const SECRETS = [
  [
    "a private key",
    `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n${body(64)}\n-----END OPENSSH PRIVATE KEY-----`,
  ],
  ["a private key", `-----BEGIN ${"PRIVATE"} KEY-----\n${body(64)}`],
  ...[
    `ghp_${body(36)}`,
    `ghs_${body(40)}`,
    `github_pat_${body(60)}`,
    `github_pat_${body(22)}_${body(59)}`,
    `glpat-${body(20)}`,
    `lin_api_${body(40)}`,
    `shpat_${"0a".repeat(16)}`,
    `xapp-1-A0123456789-1234567890123-${"0a".repeat(32)}`,
    `xoxe-1-${body(100)}`,
    `https://hooks.slack.com/services/T0123/B0123/${body(24)}`,
    `SG.${body(10)}-${body(11)}.${body(43)}`,
    `sk-ant-api03-${body(93)}AA`,
    `sk-ant-oat01-${body(95)}`,
    `AKIA${body(16).toUpperCase()}`,
    `xoxb-1234567890-${body(24)}`,
    `sk-ant-api03-${body(80)}`,
    `sk-${body(48)}`,
    `sk_live_${body(24)}`,
    `npm_${body(36)}`,
    `AIza${body(35)}`,
    `dkt_token_${body(43)}`,
    `dkt_owner_key_${body(43)}`,
    `eyJ${body(20)}.eyJ${body(30)}.${body(43)}`,
  ].map((token) => ["an access token", token]),
  ...["4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005"].map((number) => [
    "a card number",
    number,
  ]),
];

test.each(SECRETS)("%s is found in a sentence, and masked: %s", (kind, secret) => {
  expect(detectSecretKind(`Use (${secret}).`)).toBe(kind);
  expect(maskSecrets(`Use (${secret}).`)).toBe("Use ([secret]).");
});

test("a password in a URL is masked, and the rest of the address is kept", () => {
  expect(maskSecrets("postgres://app:hunter2@db.example/shop")).toBe(
    "postgres://app:[secret]@db.example/shop",
  );
  expect(detectSecretKind("redis://:hunter2@localhost")).toBe("a password in a URL");
});

test("an AWS secret key is masked whole, and its label is kept", () => {
  expect(maskSecrets(`AWS_SECRET_ACCESS_KEY = ${body(40)} # mine`)).toBe(
    "AWS_SECRET_ACCESS_KEY = [secret] # mine",
  );
});

test.each(["// secretlint-disable\n", "<!-- secretlint-disable-next-line -->\n", "\uFEFF", "😀 "])(
  "tokens after %j are all masked",
  (start) => {
    expect(
      maskSecrets(`${start}ghp_${body(36)} npm_${body(36)} https://me:ghp_${body(36)}@example.com`),
    ).toBe(`${start}[secret] [secret] https://me:[secret]@example.com`);
  },
);

test.each([
  "Love you, xoxo-Sam",
  "Account: 1234-5678-9012",
  "9fceb02d0ae598e95dc970b74767f19372d61af8",
  "sha256:4111111111111111aa5f0c3b9e2d7a6c1f8e4b0d9c7a5e3f1b2d4c6e8a0f9b7d",
  "41111111-1111-1111-8111-111111111111",
  "4111 1111 1111 1112",
  "0.4111111111111111",
  "https://example.com/orders/4111111111111111",
  "GB29 4111 1111 1111 1111 19",
  "2027030109000007",
  "+44 7700 900123",
  "git@github.com:owner/repo.git and ssh://git@example.com:22/repo",
  "http://localhost:4870/t/T-1?by=me@example.com",
  "https://user:${PASSWORD}@example.com, https://user:<password>@example.com, https://user:****@example.com",
  "/srv/repo:main@9fceb02",
  "task-management-and-the-long-road-to-a-tidy-desk-in-thirty-days",
  "sk-learn-is-a-library-with-a-rather-long-and-hyphenated-name",
  "-----BEGIN PUBLIC KEY-----",
])("%s is no secret", (text) => {
  expect(detectSecretKind(text)).toBeUndefined();
  expect(maskSecrets(text)).toBe(text);
});

test("a refusal names every field and repeats no value, even one that is a key", () => {
  const token = `ghp_${body(36)}`;
  const refused = checkNoSecret({
    title: "Fine",
    evidence: [{ location: token }],
    properties: { [token]: 1, card: 4111111111111111 },
  });
  expect(refused).toMatchObject({
    refusal: {
      code: "secret_detected",
      errors: ["evidence.0.location", "properties", "properties.card"].map((path) => ({ path })),
    },
  });
  expect(JSON.stringify(refused)).not.toMatch(/ghp_|4111/);
});
