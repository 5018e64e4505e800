package management

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	builderClass = "com/sun/management/internal/GcInfoBuilder"
	usageType    = "Ljava/lang/management/MemoryUsage;"
	sensorClass  = "sun/management/Sensor"
)

var (
	usageArray  = thread.Class{Name: "[" + usageType}
	objectArray = thread.Class{Name: "[Ljava/lang/Object;"}
	newGcInfo   = thread.Method{
		Class: "com/sun/management/GcInfo", Name: "<init>",
		Descriptor: "(L" + builderClass + ";JJJ[" + usageType + "[" + usageType + "[Ljava/lang/Object;)V",
	}
	getBuilder       = thread.Method{Class: extendedClass, Name: "getGcInfoBuilder", Descriptor: "()L" + builderClass + ";"}
	sendNotification = thread.Method{
		Class: extendedClass, Name: "createGCNotification",
		Descriptor: "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
	}
	triggerSensor = thread.Method{Class: sensorClass, Name: "trigger", Descriptor: "(I" + usageType + ")V"}
	clearSensor   = thread.Method{Class: sensorClass, Name: "clear", Descriptor: "(I)V"}
)

// A GcInfo has one attribute beyond the standard ones, as on HotSpot.
//
//cortado:native com/sun/management/internal/GcInfoBuilder.getNumGcExtAttributes(Ljava/lang/management/GarbageCollectorMXBean;)I
func extraAttributeCount() int32 { return 1 }

//cortado:native com/sun/management/internal/GcInfoBuilder.fillGcAttributeInfo(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V
func describeExtraAttributes(t *thread.Thread, _ *layout.Object, _ int32, names, types, descriptions thread.Handle) {
	layout.Elements[uint16](types.Get())[0] = 'I'
	name := t.NewString("GcThreadCount")
	names.Get().SetAt(0, name)
	description := t.NewString("Number of GC threads")
	descriptions.Get().SetAt(0, description)
}

//cortado:native com/sun/management/internal/GcInfoBuilder.getLastGcInfo0(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;
func lastCollection(t *thread.Thread, this thread.Handle, collector *layout.Object, _ int32, _, _, _, _ *layout.Object) *layout.Object {
	if totals := managerOf(t, collector).totals(t); totals.Count > 0 {
		return describeCollection(t, this, totals)
	}
	return nil
}

// describeCollection returns the GcInfo of a collector's last collection.
func describeCollection(t *thread.Thread, builder thread.Handle, totals heap.Totals) *layout.Object {
	c := totals.Last
	array := func(inHeap heap.Usages) thread.Handle {
		all := withNonHeap(t.VM, inHeap)
		return t.Handle(t.NewFilledArray(usageArray.Get(t), len(all), func(p int) *layout.Object { return newPoolUsage(t, pool(p), all[p]) }))
	}
	workers := t.Handle(class.Box(t, bytecode.Int, thread.Int(int32(t.VM.Heap.Config().Workers))))
	before, after, extra := array(c.Before), array(c.After), t.Handle(newArray(t, &objectArray, []thread.Handle{workers}))
	start := c.Start.Sub(started(t))
	return newGcInfo.New(t, builder.Value(), thread.Long(int64(totals.Count)), thread.Long(start.Milliseconds()),
		thread.Long((start + c.Duration).Milliseconds()), before.Value(), after.Value(), extra.Value())
}

// A sensor tells listeners when a pool's usage has reached a threshold.
type sensor struct {
	object    atomic.Pointer[thread.Handle]
	threshold atomic.Int64 // zero for none
	on        bool
}

// A notifier runs the listeners of the memory beans on a thread of its own, which starts when the first is added.
type notifier struct {
	start             sync.Once
	events            chan heap.Totals // each with the collection that has just ended, or zero for a new threshold
	listening         [fullCollector + 1]atomic.Bool
	usage, collection [numPools]sensor
}

const notifierName = "Notification Thread"

// queuedEvents is how many collections may wait for slow listeners, after which they miss some.
const queuedEvents = 1024

func notifierOf(t *thread.Thread) *notifier { return thread.State[notifier](t.VM) }

// wake has the thresholds checked.
func (n *notifier) wake(vm *thread.VM) {
	n.start.Do(func() {
		n.events = make(chan heap.Totals, queuedEvents)
		vm.Heap.Observe(n.post)
		go n.run(vm)
	})
	n.post(heap.Totals{})
}

func (n *notifier) post(event heap.Totals) {
	select {
	case n.events <- event:
	default:
	}
}

func (n *notifier) run(vm *thread.VM) {
	runtime.LockOSThread()
	t, err := vm.NewThread(0)
	if err != nil {
		return
	}
	defer t.Close()
	if t.Run(func() { t.Attach(layout.RootSystemGroup, notifierName, true) }) != nil {
		return
	}
	for event := range n.events {
		if err := t.Run(func() { n.deliver(t, event) }); err != nil {
			fmt.Fprintf(os.Stderr, "Exception in thread %q %v\n", notifierName, err)
		}
	}
}

func (n *notifier) deliver(t *thread.Thread, event heap.Totals) {
	for p, u := range presentUsages(t.VM) {
		n.usage[p].check(t, pool(p), u, false)
	}
	if event.Count == 0 {
		return
	}
	collector, action := youngCollector, "end of minor GC"
	if event.Last.Full {
		collector, action = fullCollector, "end of major GC"
	}
	for p, u := range event.Last.After {
		if collector.manages(pool(p)) {
			n.collection[p].check(t, pool(p), u, true)
		}
	}
	if n.listening[collector].Load() {
		bean, text := beansOf(t).managers[collector], func(s string) thread.Handle { return t.Handle(t.NewString(s)) }
		info := t.Handle(describeCollection(t, t.Handle(getBuilder.Call(t, bean.Value()).Object(t)), event))
		name, what, cause := text(managerNames[collector]), text(action), text(event.Last.Cause.String())
		end := event.Last.Start.Add(event.Last.Duration).UnixMilli()
		sendNotification.Call(t, bean.Value(), thread.Long(end), name.Value(), what.Value(), cause.Value(), info.Value())
	}
}

// check triggers the sensor when usage crosses its threshold or, with always set, whenever it is there.
func (s *sensor) check(t *thread.Thread, p pool, u heap.Usage, always bool) {
	object, threshold, was := s.object.Load(), s.threshold.Load(), s.on
	switch s.on = object != nil && threshold > 0 && int64(u.Used) >= threshold; {
	case s.on && (always || !was):
		usage := newPoolUsage(t, p, u)
		triggerSensor.Call(t, object.Value(), thread.Int(1), thread.Ref(usage))
	case was && !s.on:
		clearSensor.Call(t, object.Value(), thread.Int(0))
	}
}

//cortado:native com/sun/management/internal/GarbageCollectorExtImpl.setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V
func listenToCollector(t *thread.Thread, collector *layout.Object, on bool) {
	notifierOf(t).listening[managerOf(t, collector)].Store(on)
	notifierOf(t).wake(t.VM)
}

//cortado:native sun/management/MemoryPoolImpl.setPoolUsageSensor(Lsun/management/Sensor;)V
func setUsageSensor(t *thread.Thread, this, sensor *layout.Object) {
	notifierOf(t).usage[poolOf(t, this)].object.Store(new(t.VM.NewGlobal(sensor)))
}

//cortado:native sun/management/MemoryPoolImpl.setPoolCollectionSensor(Lsun/management/Sensor;)V
func setCollectionSensor(t *thread.Thread, this, sensor *layout.Object) {
	notifierOf(t).collection[poolOf(t, this)].object.Store(new(t.VM.NewGlobal(sensor)))
}

//cortado:native sun/management/MemoryPoolImpl.setUsageThreshold0(JJ)V
func setUsageThreshold(t *thread.Thread, this *layout.Object, _, threshold int64) {
	notifierOf(t).usage[poolOf(t, this)].threshold.Store(threshold)
	notifierOf(t).wake(t.VM)
}

//cortado:native sun/management/MemoryPoolImpl.setCollectionThreshold0(JJ)V
func setCollectionThreshold(t *thread.Thread, this *layout.Object, _, threshold int64) {
	notifierOf(t).collection[poolOf(t, this)].threshold.Store(threshold)
	notifierOf(t).wake(t.VM)
}
