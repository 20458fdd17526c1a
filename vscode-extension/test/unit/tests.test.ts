import path from "node:path";
import { expect, test } from "vitest";
import { testsIn } from "../../src/host/record/tests";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

/** Each test of a file as `LINE: COMMAND`, in a project that has the `others` too. */
function found(name: string, lines: string[], others: Record<string, string> = {}): string[] {
  const root = scratchFolder();
  for (const [other, text] of Object.entries(others)) write(path.join(root, other), text);
  const inEach = ["\n", "\r\n"].map((end) =>
    testsIn(path.join(root, name), lines.join(end), root).cases.map(
      ({ line, runs }) => `${line}: ${runs.CPU?.command.join(" ") ?? ""}`,
    ),
  );
  expect(inEach[1]).toEqual(inEach[0]);
  return inEach[0] ?? [];
}

test("finds only what go test would run", () => {
  const lines = [
    'func TestA(t *testing.T) { get("/*") }',
    "func Testing(t *testing.T) {}",
    "func TestMain(m *testing.M) {}",
    ...["/*", "func TestOld(t *testing.T) {}", "*/"],
    "func Benchmark_é(b *testing.B) {",
  ];
  expect(found("a_test.go", lines)).toEqual([
    "0: go test . -run=^TestA$",
    "6: go test . -run=^$ -bench=^Benchmark_é$",
  ]);
  expect(found("a.go", lines)).toEqual([]);
});

test("finds only what pytest collects", () => {
  const lines = [
    ...["class TestA:", "    async def test_b(self):", "        def test_inner(): pass"],
    ...["class Helper:", "    def test_not(self): pass"],
    ...["class Old(unittest.TestCase):", "\tdef testIt(self): pass"],
    ...['"""', "def test_in_text(): pass", '"""', "def test_c(): pass"],
  ];
  expect(found("test_a.py", lines, { "pytest.ini": "" })).toEqual([
    "0: -m pytest test_a.py::TestA",
    "1: -m pytest test_a.py::TestA::test_b",
    "5: -m pytest test_a.py::Old",
    "6: -m pytest test_a.py::Old::testIt",
    "10: -m pytest test_a.py::test_c",
  ]);
  expect(found("a.py", lines)).toEqual([]);
});

const JAVASCRIPT = [
  'describe("a (b)", () => {',
  "  it('it\\'s', () => /[)\"]/.test(')'));",
  "  test.each([[1], [2]])(`adds %i`, () => {});",
  '  test.skip("not", () => {}); // test("no", f)',
  "});",
  "test(name, () => {});",
  'test("last", () => {});',
];

test("picks one test of Jest by its suites and its title", () => {
  const manifest = { "package.json": '{ "devDependencies": { "jest": "30" } }' };
  const jest = "jest --runTestsByPath a.test.js --testNamePattern=";
  expect(found("a.test.js", JAVASCRIPT, manifest)).toEqual([
    `0: ${jest}^a \\(b\\) `,
    `1: ${jest}^a \\(b\\) (> )?it's$`,
    `2: ${jest}^a \\(b\\) (> )?adds .*$`,
    `6: ${jest}^last$`,
  ]);
  expect(found("a.js", JAVASCRIPT, manifest)).toEqual([]);
});

test.for([
  ["vitest", "vitest run a.ts --testNamePattern=^last$"],
  ["node:test", "tsx --test --test-name-pattern=^last$ a.ts"],
])("an import of %s decides the runner", ([module = "", command]) => {
  const manifest = { "package.json": '{ "devDependencies": { "jest": "30", "tsx": "4" } }' };
  const lines = [`import { test } from "${module}";`, ...JAVASCRIPT];
  expect(found("a.ts", lines, manifest).at(-1)).toBe(`7: ${command ?? ""}`);
});

test.for([
  ["src/lib.rs", "--lib", ""],
  ["src/main.rs", "--bins", ""],
  ["src/io/mod.rs", "--lib", "io::"],
  ["src/io/read.rs", "--lib", "io::read::"],
  ["src/bin/tool/main.rs", "--bin tool", ""],
  ["tests/all.rs", "--test all", ""],
])("a test in %s is run with %s", ([file = "", target = "", modules = ""]) => {
  const lines = [
    "mod tests {",
    "  #[tokio::test]",
    "  #[ignore]",
    "  async fn a<'x>() { '}'; }",
    "}",
  ];
  const crate = { "Cargo.toml": "", "src/lib.rs": "" };
  expect(found(file, [...lines, "// #[test] fn no() {}", "#[bench] fn b() {}"], crate)).toEqual([
    `1: cargo test --release ${target} -- --include-ignored --exact ${modules}tests::a`,
    `6: cargo bench ${target} -- --exact ${modules}b`,
  ]);
});

test("finds the benchmarks of Criterion", () => {
  const lines = ['c.bench_function("fib 20", |b| b.iter(fib));'];
  expect(found("benches/speed.rs", lines, { "Cargo.toml": "" })).toEqual([
    "0: cargo bench --bench speed -- --profile-time=5 (^|/)fib 20$",
  ]);
});
