package misc

import (
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native jdk/internal/vm/vector/VectorSupport.registerNatives()I
func registerVectorSupport() int { return 0 } // the JDK ignores the result

// The Vector API has no intrinsics here, so it runs as plain Java with its smallest shape.
//
//cortado:native jdk/internal/vm/vector/VectorSupport.getMaxLaneCount(Ljava/lang/Class;)I
func maxVectorLanes() int { return -1 }

// The VM adds no properties for the attach mechanism.
//
//cortado:native jdk/internal/vm/VMSupport.initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;
func agentProperties(properties *layout.Object) *layout.Object { return properties }

// The Vector API asks this to choose among HotSpot's native math libraries, none of which is used here.
//
//cortado:native jdk/internal/vm/vector/VectorSupport.getCPUFeatures()Ljava/lang/String;
func vectorFeatures(t *thread.Thread) *layout.Object { return t.NewString("") }
