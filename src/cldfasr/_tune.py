P = dict(len=.5, glot=.8, pal=.4, uv=.4, vodd=.3, codd=0., high=.2, devoice=.3, vv=.4, front=.6, dist=1., loss=3., weak=1.5, final=1., ins=4., weakins=1.,
  gam=.3, a1=3., a2=8., a3=8., rounds=6, odd=.5, rootgap=.2, rootalpha=200., rho=.3, extra=2, match=2.3, gap=-1.2, edge=.6, kappa=3., sc=.9, realign=1, gaplearn=.5,
  temper=1., init=1., mix=.5, rootgam=1.)
P.update(initpow=.5, initgap=.5)
P.update(core=.5, hang=2, corner=.3, suffix=.5, prefix=.5, low=.2, rho_l=.1, vloss=0., ratek=1., rate0=0., theta=.5, tau=1., rounds=4)
P.update(lscale=.5,sscale=1.,table=4,rare=1,common=.05,like=1.5,folds=4,epochs=5,drop=.2,lr=.2,inertia=1.)
