! Unstructured data lifetimes and updates.
program lifetimes
  real, allocatable, target :: grid(:, :)
  real, pointer :: column(:)
  real :: fixed(-5:5), scale
  integer :: queue
  logical :: offload
  allocate(grid(64, 64))
  column => grid(:, 1)
  queue = 2
  offload = .true.
  scale = 1
  fixed = 0
  !$acc enter data copyin(fixed, scale) create(zero: grid)
  !$acc enter data copyin(column) async(queue) wait(1) if(offload)
  !$acc enter data attach(column) async wait
  !$acc enter data create(fixed(0:)) wait(devnum: 0: queues: 1, 2)
  !$acc update device(fixed(-2:2), scale) async(queue)
  !$acc update self(grid(:, 2:3)) if(offload) if_present wait(queue)
  !$acc update host(fixed(1:5)) async wait
  !$acc exit data detach(column) async(queue)
  !$acc exit data copyout(grid) wait(devnum: 0: queue) if(offload)
  !$acc exit data delete(fixed, scale, column) finalize async wait
  deallocate(grid)
end program
