package thread

import (
	"sync"

	"cortado/runtime/layout"
)

// dormant holds the threads of an image that have nothing to do until the collector finds references. Starting them only
// then saves most runs their cost.
type dormant struct {
	once    sync.Once
	threads []*Thread
}

// BindCurrent makes t the thread of a java.lang.Thread that was alive when an image was saved.
func (t *Thread) BindCurrent(o *layout.Object) {
	t.adoptOSThread()
	t.Bind(t, o)
}

// StartDormant gives a java.lang.Thread that was alive when an image was saved a new thread, which keeps its state and
// calls its run method again when there are first references pending. Only the main thread may be running yet.
func (t *Thread) StartDormant(o *layout.Object) {
	status := threadStatus.Get(t, t.holderOf(o))
	started := t.newJavaThread(0)
	t.Bind(started, o)
	started.setStatus(Status(status))
	t.VM.dormant.threads = append(t.VM.dormant.threads, started)
}

func (d *dormant) wake() {
	d.once.Do(func() {
		for _, t := range d.threads {
			go t.main()
		}
	})
}
