package management

import (
	"slices"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A pool is one of the heap's pools, or one of those that follow them here.
type pool = heap.Pool

const (
	poolMetadata = heap.NumPools + iota
	poolCode
	numPools
)

// A manager is a collector, or whatever else looks after some pools.
type manager uint8

const (
	youngCollector manager = iota
	fullCollector
	metadataManager
	codeManager
	numManagers
)

// The names are those of HotSpot's serial collector, which works in the same way, since dashboards know them.
var (
	poolNames    = [numPools]string{"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "CodeCache"}
	managerNames = [numManagers]string{"Copy", "MarkSweepCompact", "Metaspace Manager", "CodeCacheManager"}
)

func (m manager) manages(p pool) bool {
	return [...]bool{p < heap.PoolOld, p < heap.NumPools, p == poolMetadata, p == poolCode}[m]
}

func (m manager) totals(t *thread.Thread) heap.Totals {
	if m == fullCollector {
		return t.VM.Heap.Statistics().Full
	}
	return t.VM.Heap.Statistics().Young
}

const (
	helperClass   = "sun/management/ManagementFactoryHelper"
	poolBean      = "Ljava/lang/management/MemoryPoolMXBean;"
	managerBean   = "Ljava/lang/management/MemoryManagerMXBean;"
	extendedClass = "com/sun/management/internal/GarbageCollectorExtImpl"
	makeCollector = "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"
)

var (
	createPool      = thread.Method{Class: helperClass, Name: "createMemoryPool", Descriptor: "(Ljava/lang/String;ZJJ)" + poolBean}
	createManager   = thread.Method{Class: helperClass, Name: "createMemoryManager", Descriptor: "(Ljava/lang/String;)" + managerBean}
	createCollector = thread.Method{Class: helperClass, Name: "createGarbageCollector", Descriptor: makeCollector}
	createExtended  = thread.Method{Class: extendedClass, Name: "createGarbageCollector", Descriptor: makeCollector}
	newMemoryUsage  = thread.Method{Class: "java/lang/management/MemoryUsage", Name: "<init>", Descriptor: "(JJJJ)V"}
	poolArray       = thread.Class{Name: "[" + poolBean}
	managerArray    = thread.Class{Name: "[" + managerBean}
	poolName        = thread.RefField{Class: "sun/management/MemoryPoolImpl", Name: "name"}
	managerName     = thread.RefField{Class: "sun/management/MemoryManagerImpl", Name: "name"}
)

func poolOf(t *thread.Thread, bean *layout.Object) pool {
	return pool(slices.Index(poolNames[:], thread.GoString(poolName.Get(t, bean))))
}

func managerOf(t *thread.Thread, bean *layout.Object) manager {
	return manager(slices.Index(managerNames[:], thread.GoString(managerName.Get(t, bean))))
}

// beans holds the one bean of each pool and manager.
type beans struct {
	lock     thread.Mutex
	made     bool
	pools    [numPools]thread.Handle
	managers [numManagers]thread.Handle
	peaks    [numPools]heap.Usage // of the pools outside the heap
}

func beansOf(t *thread.Thread) *beans {
	b := thread.State[beans](t.VM)
	b.lock.Lock(t)
	defer b.lock.Unlock()
	if b.made {
		return b
	}
	for p := range numPools {
		// A threshold of -1 says that the pool has none.
		usageThreshold, collectionThreshold := int64(0), int64(0)
		if p < heap.PoolOld {
			usageThreshold = -1
		} else if p >= heap.NumPools {
			collectionThreshold = -1
		}
		name := thread.Ref(t.NewString(poolNames[p]))
		bean := createPool.Call(t, name, thread.Bool(p < heap.NumPools), thread.Long(usageThreshold), thread.Long(collectionThreshold))
		b.pools[p] = t.VM.NewGlobal(bean.Object(t))
	}
	collector := &createExtended
	if t.Try(func() { collector.Get(t) }) != nil { // jdk.management is not among the modules
		collector = &createCollector
	}
	for m := range numManagers {
		if name := thread.Ref(t.NewString(managerNames[m])); m <= fullCollector {
			b.managers[m] = t.VM.NewGlobal(collector.Call(t, name, 0).Object(t))
		} else {
			b.managers[m] = t.VM.NewGlobal(createManager.Call(t, name).Object(t))
		}
	}
	b.made = true
	return b
}

// newArray returns an array of the objects in some handles.
func newArray(t *thread.Thread, array *thread.Class, handles []thread.Handle) *layout.Object {
	return t.NewFilledArray(array.Get(t), len(handles), func(i int) *layout.Object { return handles[i].Get() })
}

//cortado:native sun/management/MemoryImpl.getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;
func allPools(t *thread.Thread) *layout.Object { return newArray(t, &poolArray, beansOf(t).pools[:]) }

//cortado:native sun/management/MemoryImpl.getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;
func allManagers(t *thread.Thread) *layout.Object {
	return newArray(t, &managerArray, beansOf(t).managers[:])
}

//cortado:native sun/management/MemoryManagerImpl.getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;
func poolsOfManager(t *thread.Thread, this *layout.Object) *layout.Object {
	m := managerOf(t, this)
	var found []thread.Handle
	for p, bean := range beansOf(t).pools {
		if m.manages(pool(p)) {
			found = append(found, bean)
		}
	}
	return newArray(t, &poolArray, found)
}

//cortado:native sun/management/MemoryPoolImpl.getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;
func managersOfPool(t *thread.Thread, this *layout.Object) *layout.Object {
	p := poolOf(t, this)
	var found []thread.Handle
	for m, bean := range beansOf(t).managers {
		if manager(m).manages(p) {
			found = append(found, bean)
		}
	}
	return newArray(t, &managerArray, found)
}

// usages has the usage of every pool.
type usages [numPools]heap.Usage

// withNonHeap adds the present usage of the pools outside the heap.
func withNonHeap(vm *thread.VM, inHeap heap.Usages) (all usages) {
	copy(all[:], inHeap[:])
	metadata := &vm.Globals.Metadata
	all[poolMetadata] = heap.Usage{Used: uintptr(metadata.Used), Committed: uintptr(max(metadata.Committed, metadata.Used))}
	code := uintptr(vm.Globals.CodeCache.CodeTop)
	all[poolCode] = heap.Usage{Used: code, Committed: code}
	return all
}

func presentUsages(vm *thread.VM) usages { return withNonHeap(vm, vm.Heap.Usages()) }

// undefined is a size that MemoryUsage does not know.
const undefined = -1

func newUsage(t *thread.Thread, initial int64, u heap.Usage, limit int64) *layout.Object {
	if limit != undefined {
		limit = max(limit, int64(u.Committed))
	}
	return newMemoryUsage.New(t, thread.Long(initial), thread.Long(int64(u.Used)), thread.Long(int64(u.Committed)), thread.Long(limit))
}

func newPoolUsage(t *thread.Thread, p pool, u heap.Usage) *layout.Object {
	limit := int64(undefined)
	switch {
	case p == heap.PoolOld:
		limit = int64(t.VM.Heap.Config().MaxSize)
	case p == poolCode:
		limit = layout.CodeEnd - layout.CompiledStart
	case p == poolMetadata:
		limit = int64(t.VM.Heap.MetadataLimit())
	}
	return newUsage(t, 0, u, limit)
}

//cortado:native sun/management/MemoryImpl.getMemoryUsage0(Z)Ljava/lang/management/MemoryUsage;
func memoryUsage(t *thread.Thread, ofHeap bool) *layout.Object {
	if config := t.VM.Heap.Config(); ofHeap {
		return newUsage(t, int64(config.InitialSize), t.VM.Heap.Usages().Total(), int64(config.MaxSize))
	}
	u := presentUsages(t.VM)
	return newUsage(t, 0, heap.Usages{u[poolMetadata], u[poolCode]}.Total(), undefined)
}

//cortado:native sun/management/MemoryPoolImpl.getUsage0()Ljava/lang/management/MemoryUsage;
func poolUsage(t *thread.Thread, this *layout.Object) *layout.Object {
	p := poolOf(t, this)
	return newPoolUsage(t, p, presentUsages(t.VM)[p])
}

//cortado:native sun/management/MemoryPoolImpl.getPeakUsage0()Ljava/lang/management/MemoryUsage;
func poolPeak(t *thread.Thread, this *layout.Object) *layout.Object {
	p := poolOf(t, this)
	if p < heap.NumPools {
		return newPoolUsage(t, p, t.VM.Heap.Statistics().Peak[p])
	}
	peak := &beansOf(t).peaks[p] // the bean's monitor is held
	*peak = peak.Max(presentUsages(t.VM)[p])
	return newPoolUsage(t, p, *peak)
}

//cortado:native sun/management/MemoryPoolImpl.resetPeakUsage0()V
func resetPoolPeak(t *thread.Thread, this *layout.Object) {
	if p := poolOf(t, this); p < heap.NumPools {
		t.VM.Heap.ResetPeak(p)
	} else {
		beansOf(t).peaks[p] = heap.Usage{}
	}
}

//cortado:native sun/management/MemoryPoolImpl.getCollectionUsage0()Ljava/lang/management/MemoryUsage;
func poolUsageAfterCollection(t *thread.Thread, this *layout.Object) *layout.Object {
	p, s := poolOf(t, this), t.VM.Heap.Statistics()
	switch {
	case p >= heap.NumPools:
		return nil
	case youngCollector.manages(p) && s.Young.Last.Start.After(s.Full.Last.Start):
		return newPoolUsage(t, p, s.Young.Last.After[p])
	}
	return newPoolUsage(t, p, s.Full.Last.After[p])
}

//cortado:native sun/management/GarbageCollectorImpl.getCollectionCount()J
func collectionCount(t *thread.Thread, this *layout.Object) int64 {
	return int64(managerOf(t, this).totals(t).Count)
}

//cortado:native sun/management/GarbageCollectorImpl.getCollectionTime()J
func collectionTime(t *thread.Thread, this *layout.Object) int64 {
	return managerOf(t, this).totals(t).Time.Milliseconds()
}
