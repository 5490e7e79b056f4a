package stdlib

// Scheduler is the package that drives the patched runtime.
const Scheduler = "github.com/hegel/hegel/internal/sched"

// releases are the Go releases whose sources the patches were checked against.
var releases = []string{"go1.26", "go1.27"}

// A patch is all that changes in one package.
type patch struct {
	added []string // files in the directory "added"
	edits []edit
}

// An edit replaces text that occurs exactly once in a package, keeping its lines.
type edit struct {
	old, new string
	release  string // if set, the only release that needs the edit
}

func after(anchor, code string) edit  { return edit{old: anchor, new: anchor + " " + code + ";"} }
func before(anchor, code string) edit { return edit{old: anchor, new: code + "; " + anchor} }

// fixedHashKeys makes hashes, and so the layout of maps, the same in every process.
func fixedHashKeys(release string) []edit {
	return []edit{
		{"key[i] = bootstrapRand()", "key[i] = uint64(i+1) * 0x9e3779b97f4a7c15", release},
		{"hashkey[i] = uintptr(bootstrapRand())", "hashkey[i] = uintptr(uint64(i+1) * 0x9e3779b97f4a7c15)", release},
	}
}

// tried reports a successful TryLock or TryRLock to the scheduler.
func tried(method, op string) edit {
	const header = "func (rw *RWMutex) "
	return after(header+method+"() bool {",
		"return rw.w.hegelTried(rw.hegel"+method+"(), "+op+") }; "+header+"hegel"+method+"() bool {")
}

var patches = map[string]patch{
	"runtime": {
		added: []string{"runtime_thread.go.txt", "runtime_hooks.go.txt"},
		edits: append(fixedHashKeys("go1.26"),
			// Goroutines.
			before("bubble  *synctestBubble", "hegel *HegelThread"),
			after("func newproc(fn *funcval) {", "if hegelGo(fn, sys.GetCallerPC()) { return }"),
			after("func goexit1() {", "hegelExit()"),
			after("func park_m(gp *g) {", "hegelPark(gp)"),
			after("func ready(gp *g, traceskip int, next bool) {", "if hegelWake(gp) { return }"),
			after("func Gosched() {", "if hegelYield(sys.GetCallerPC()) { return }"),
			after("func coroswitch_m(gp *g) {", "hegelSwitch(gp)"),
			before("preprintpanics(&p)", "hegelPanic(p.arg)"),
			after("func sync_fatal(s string) {", "hegelPanic(s)"),
			after("func internal_sync_fatal(s string) {", "hegelPanic(s)"),
			// Starting a collection uses channels, which are no part of the case.
			after("func gcStart(trigger gcTrigger) {",
				"if gp := getg(); gp.hegel != nil { t := gp.hegel; gp.hegel = nil; defer func() { gp.hegel = t }() }"),

			// Channels.
			before("bubble   *synctestBubble", "hegel uint32"),
			before("c.dataqsiz = uint(size)", "c.hegel = hegelCase()"),
			after("func chansend(c *hchan, ep unsafe.Pointer, block bool, callerpc uintptr) bool {", "hegelSend(c)"),
			edit{old: "j := cheaprandn(uint32(norder + 1))", new: "j := hegelSelect(cas.c, i < nsends, uint32(norder))"},

			// Randomness.
			after("//go:linkname rand\nfunc rand() uint64 {", "if hegelManaged() != nil { return hegelRandom() }"),

			// Time.
			after("func time_runtimeNow() (sec int64, nsec int32, mono int64) {",
				"if now := hegelTime(); now != 0 { return now / 1e9, int32(now % 1e9), 0 }"),
			after("func time_runtimeNano() int64 {", "if now := hegelTime(); now != 0 { return now }"),
			after("func time_runtimeIsBubbled() bool {", "if hegelCase() != 0 { return true }"),
			after("func timeSleep(ns int64) {", "if ns > 0 && hegelSleep(ns) { return }"),
			after("func synctestWait() {", "if hegelSleep(-1) { return }"),
			after("init bool\n\ttimer", "; hegel uint32"),
			edit{
				old: "t.modify(when, period, f, arg, 0)",
				new: "t.hegel, t.f, t.arg = hegelCase(), f, arg; if !hegelStartTimer(t, when, period) { t.modify(hegelRealWhen(when), period, f, arg, 0) }",
			},
			after("func stopTimer(t *timeTimer) bool {", "if t.hegel != 0 { return hegelStopTimer(t) }"),
			edit{
				old: "return t.reset(when, period)",
				new: "pending := t.hegel != 0 && hegelStopTimer(t); if hegelStartTimer(t, when, period) { return pending }; " +
					"return t.reset(hegelRealWhen(when), period) || pending",
			},
		),
	},
	"internal/runtime/maps": {
		added: []string{"maps.go.txt"},
		edits: append(fixedHashKeys("go1.27"),
			edit{old: "it.entryOffset = rand()", new: "it.entryOffset = hegelOrder()"},
			edit{old: "it.dirOffset = rand()", new: "it.dirOffset = hegelOrder()"},
		),
	},
	"sync": {
		added: []string{"sync.go.txt"},
		edits: []edit{
			after("func (m *Mutex) Lock() {", "m.hegel(hegelExclude)"),
			after("func (m *Mutex) Unlock() {", "m.hegel(hegelUnlock)"),
			{old: "m.mu.TryLock()", new: "m.hegelTried(m.mu.TryLock(), hegelExclude)"},
			after("func (rw *RWMutex) RLock() {", "rw.hegel(hegelRead)"),
			after("func (rw *RWMutex) RUnlock() {", "rw.hegel(hegelReadUnlock)"),
			{old: "rw.w.Lock()", new: "rw.hegelLock()"},
			after("func (wg *WaitGroup) Wait() {", "hegelPublish()"),
			tried("TryLock", "hegelWrite"),
			tried("TryRLock", "hegelTriedRead"),
			after("func (p *Pool) Put(x any) {", "if p.hegelPut(x) { return }"),
			after("func (p *Pool) Get() any {", "if x, managed := p.hegelGet(); managed { return x }"),
		},
	},
	// Temporary files outlive a case, so their names must not repeat.
	"os": {edits: []edit{
		{old: "//go:linkname runtime_rand runtime.rand", new: "//go:linkname runtime_rand runtime.hegelRealRand"},
	}},
	Scheduler: {added: []string{"sched.go.txt"}},
}
